"""Sound out: text fit for speech, synthesis and the speaker."""
