"""Other people's validators, and the judges that they are written for."""
