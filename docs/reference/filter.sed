# Makes a link of each public name in backticks, so that a comment needs no markup of Doxygen's.
# Doxygen then warns of a comment that mentions a name which does not exist.
s/`((lodge|LODGE)_[A-Za-z0-9_]*[A-Za-z0-9])`/<code>::\1<\/code>/g

# Parts the opening of a group from the comment that its members share, which is then their summary.
s|^( *)/// @\{$|\1/** @{ */|
