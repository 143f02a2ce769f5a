"""How a hook call travels: a tiny client, and the warm process that it asks. What is said is `clients`' concern."""
