package org.example.library.catalog;

import jakarta.persistence.Entity;
import jakarta.validation.constraints.NotBlank;
import org.example.library.Stored;

@Entity
public class Subject extends Stored {
    @NotBlank private String name;

    public String getName() { return name; }
}
