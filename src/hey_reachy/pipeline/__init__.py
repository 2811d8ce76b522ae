"""The way of one request: from the queue, through a plan, to its deed and its reply."""
