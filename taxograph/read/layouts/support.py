"""How much each kind of evidence supports a reading, from 0 to 1.

Only the order matters. What a file states outranks what follows from its structure, since a table with
parents often has tiers and codes too, and those may be out of date.
"""

LINKED_EDGES = 1.0  # No header, and parents that are children too.
RESOLVED_PARENTS = 1.0  # A column headed `parent`, all of whose values have rows.
HEADED_PATHS = 0.95
CLOSED_PATHS = 0.93  # The parent of each path has a row.
HEADED_PARENTS = 0.9  # The least for such a column when some of its values have rows.
SPACED_PATHS = 0.9  # Every cell is like `a / b`.
NUMBERED_LEVELS = 0.9
RANKED_LEVELS = 0.88  # `Department`, `Category`.
UNRESOLVED_PARENTS = 0.88  # Two levels, whose tops have no rows.
HEADED_CODES = 0.86
CODED_LEVELS = 0.85
UNHEADED_CODES = 0.83
UNHEADED_PARENTS = 0.8  # The values are other rows' ids or names, but no heading says `parent`.
WIDE_EDGES = 0.8  # Further columns of words may be levels, or the names that go with ids.
LEAF_PATHS = 0.78  # The cells look like paths, but their parents have no rows.
DOTTED_PATHS = 0.75
DEPTHS = 0.7  # Below codes, which hold however the rows are sorted.
UNLINKED_EDGES = 0.7  # No parent is a child too, but nothing speaks against the reading.
GROUPS = 0.65  # One column of categories beside the names, or levels whose headings are unknown.

ACCEPTED = 0.6  # A reading with less is used only if the user asks for it.
OFFERED = 0.5  # It fits, but only the user can confirm it.
DOUBTFUL = 0.4  # Something speaks against it.
UNLIKELY = 0.2  # The least that a refusal names.
MARGIN = 0.015  # A reading that comes this close to the best must give the same taxonomy.

# Shares of a column's cells. Real files have stray rows, so no test asks for all of them.
SOME, MAJORITY, MOST, NEARLY_ALL = 0.3, 0.5, 0.75, 0.92
