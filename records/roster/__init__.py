"""Class lists, as a spreadsheet or a learning platform saves them."""
