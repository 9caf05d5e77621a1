"""How columns describe the alternatives, whatever the judgements on them."""
