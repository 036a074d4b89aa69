"""The calibration experiment: how well the rules and the model judge agree with people's labels."""
