from ferrule import Preset
from ferrule.rules import Borrows, Consumes, Handle, Invalidates, Keeps

preset = Preset(
    rules=[
        Handle("Leaf", create="Tree::grow"),
        Keeps("Tree::Tree", "seed"),
        Consumes("Tree::graft", "leaf"),
        Keeps("Tree::watch", "leaf", by="self"),
        Borrows("Tree::pick", "other"),
        Invalidates("Tree::prune", "self"),
    ]
)
