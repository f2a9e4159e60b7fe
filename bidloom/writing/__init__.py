"""From findings to a proposal: the outline, the sections and their assembly."""
