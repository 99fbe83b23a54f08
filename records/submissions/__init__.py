"""What a class hands in: zips, the downloads of course sites, and whose each submission is."""
