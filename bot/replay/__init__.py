"""Run rules on texts and history through the service's own planner, and write nothing."""
