package org.example.library.members;

import jakarta.persistence.*;
import jakarta.validation.constraints.*;
import org.example.library.Stored;

@Entity
public class Member extends Stored {
    @NotBlank @Size(max = 80) private String name;
    @NotNull @Email @Column(unique = true) private String email;
    @NotBlank private String city;

    public String getName() { return name; }
    public void setName(String name) { this.name = name; }
    public String getEmail() { return email; }
    public void setEmail(String email) { this.email = email; }
    public String getCity() { return city; }
    public void setCity(String city) { this.city = city; }
}
