"""What every part uses: errors, events, settings, storage and threads."""
