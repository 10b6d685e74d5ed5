"""Pictures of trees and edit scripts: for a terminal, and as SVG."""
