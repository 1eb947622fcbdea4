"""What an entity senses: the queries and variables that its files read and do not compute."""
