def omit_template(*a): pass
class Templates:
    def __init__(self,*a): pass
    def resolve_rules(self): pass
    def advance(self, f): return False
    def offer(self,*a): pass
    def is_dependent(self, f): return False
