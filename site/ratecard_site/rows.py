"""The name under which the table and a model's page group rows."""


def model_name(row_id: str) -> str:
    """Drop the seller and any upstream host, so that all offers of a model share one name."""
    return row_id.rpartition("/")[2]
