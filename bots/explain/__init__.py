"""The textbook searches, slow and plain, and the means to show them at work.

    notation, position  ->  tree  ->  walk  ->  figure  ->  story  ->  outline (the terminal)
                                                                   ->  layout, scene  ->  slide (SVG), page (HTML)

Nothing here plays a match. The tests hold it to the same values as the search that does.
"""
