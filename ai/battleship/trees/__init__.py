"""Decision trees and forests, and the features that they read."""
