"""What follows from a player's events about the other fleet. Nothing here sees that fleet."""
