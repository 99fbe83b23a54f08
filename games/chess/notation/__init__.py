"""Chess as text: FEN, SAN and UCI."""
