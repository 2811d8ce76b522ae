"""The robot and its senses. Each device has one owner."""
