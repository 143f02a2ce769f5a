"""Java, Kotlin and Android."""
