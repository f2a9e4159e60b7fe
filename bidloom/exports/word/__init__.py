"""`proposal.docx`: the buyer's copy as a Word file."""
