"""Players measured against each other, students' agents among them, and ready questions."""
