"""What a ladder decides: its settings, schedule, statistics and grades. Nothing here waits, or does any I/O."""
