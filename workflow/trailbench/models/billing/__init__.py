"""What calls use and cost: the meter, prices, the ledger and the budget's cap."""
