"""A label's name."""

from fnmatch import fnmatchcase


class Label(str):
    """Keeps its spelling, but ignores case when it is compared, as GitHub does.

    A plain string hashes differently, so wrap a name before looking for it in a set or a dict.
    """

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and self.casefold() == other.casefold()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.casefold())

    def fits(self, glob: str) -> bool:
        """`*` and `?` are wild. Brackets are not, because labels such as "[bug]" are common."""
        return fnmatchcase(self.casefold(), glob.casefold().replace("[", "[[]"))


NO_LABEL = Label()
