"""Numbers with what gives them their value: sign, scale, unit and the notation of a language."""
