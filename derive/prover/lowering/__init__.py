"""From the language's expressions and statements to forms and facts, with the conditions that they need."""
