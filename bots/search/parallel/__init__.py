"""What lets several processes search one position over one table."""
