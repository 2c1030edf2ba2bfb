"""Publishes readings to a Polyband job, and sends only those that its results need."""

from polyband._link import DeliveryError
from polyband._publisher import Publisher

__all__ = ["DeliveryError", "Publisher"]
