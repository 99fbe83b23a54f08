"""The compiled module through which Python loads translated rules, and the search calls them."""
