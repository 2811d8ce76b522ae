"""What a household asks for. Each folder has its own skills, words, data and page."""
