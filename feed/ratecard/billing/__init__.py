"""From a model's id and a call's conditions to rates, and from rates to a bill."""
