"""The firm's past bids and reference documents, and the search over them."""
