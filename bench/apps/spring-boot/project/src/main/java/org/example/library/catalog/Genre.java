package org.example.library.catalog;

public enum Genre { FICTION, HISTORY, SCIENCE, TRAVEL, POETRY }
