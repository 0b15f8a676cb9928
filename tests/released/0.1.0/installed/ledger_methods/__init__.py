class EntryMethods:
    amount: float

    def cents(self) -> int:
        return round(100 * self.amount)
