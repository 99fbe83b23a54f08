"""How players find each other: seeks, challenges and invitations."""
