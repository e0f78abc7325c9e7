"""What each part of a note is for, and what is known there. It is settled before anything is judged."""
