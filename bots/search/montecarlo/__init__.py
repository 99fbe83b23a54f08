"""Monte Carlo tree search, which needs no evaluation: it judges a move by how the playouts after it end."""
