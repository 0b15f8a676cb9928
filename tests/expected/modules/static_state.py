from ferrule import Preset

preset = Preset()
code_files = 3
# A build finds these in the object files.
together = {"ferrule_call_count", "ferrule_call_peek", "ferrule_address_calls"}
