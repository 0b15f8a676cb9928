"""What each rule does to the plan."""
