"""What an editor asks of a rule file, finished or not. Positions count characters from 0."""
