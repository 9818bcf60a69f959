"""What each loose part hangs from, and by which point. Of its ends, the one wins whose gap plus its doubt is least."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array
from .ends import Ends
from .supports import Contacts

Search = Callable[[Array, Array, Array], Contacts]
"""From points, the cost that each must beat, and whose they are."""


@dataclass(frozen=True)
class Joints:
    """One row for each part."""

    holds: Array
    """The triangle that it hangs from, or -1 for a root."""
    pivots: Array
    costs: Array
    """Of the best joint so far. For a root, how far off a parent may be."""
    is_decal: Array

    def improve(self, members: Array, ends: Ends, search: Search) -> None:
        """Try the members' ends, likeliest first, skipping any that could not beat the best so far."""
        for column in np.argsort(ends.doubts[members], axis=1, kind="stable").T:
            reach = self.costs[members] - ends.doubts[members, column]
            is_hopeful = reach > 0
            tried, end = members[is_hopeful], column[is_hopeful]
            if not len(tried):
                return
            contacts = search(ends.points[tried, end], reach[is_hopeful], tried)
            costs = contacts.costs + ends.doubts[tried, end]
            won = costs < self.costs[tried]
            winners = tried[won]
            self.holds[winners], self.pivots[winners] = contacts.triangles[won], ends.points[winners, end[won]]
            self.costs[winners] = costs[won]
