//! Classic Macintosh forks, resources, archives and disk images.
