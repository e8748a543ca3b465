package org.example.library.catalog;

import jakarta.persistence.*;
import jakarta.validation.constraints.NotBlank;
import org.example.library.Stored;

@Entity
public class Publisher extends Stored {
    @NotBlank @Column(unique = true) private String name;

    public String getName() { return name; }
}
