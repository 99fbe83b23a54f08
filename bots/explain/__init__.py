"""The textbook searches, slow and plain, and the means to show them at work.

    notation or position -> tree -> searches -> render.figure -> render.captions -> render.text
                                                                                 -> render.picture -> slide or page

Nothing here plays a match. The tests hold it to the same values as the search that does.
"""
