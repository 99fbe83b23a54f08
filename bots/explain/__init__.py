"""The textbook searches, slow and plain, and the means to show them at work.

    notation or position -> tree -> searches -> render.figure -> render.captions -> render.text
                                                                                 -> render.picture -> slide or page

`chance` has the bounds by which `searches` prunes at a chance node, and `render.sums` writes out their arithmetic.

Nothing here plays a match. The tests hold it to the same values as the search that does.
"""
