"""Inline JavaScript, Perl, Ruby, PHP and awk. These are not parsed: their tokens are searched for hazards."""
