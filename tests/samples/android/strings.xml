<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <string name="app_name" translatable="false">Green Garden</string>
    <!-- On the first screen -->
    <string name="car">She bought a <b>red</b> car for <xliff:g id="name">%1$s</xliff:g>.</string>
    <string name="help"><![CDATA[Don\'t press <i>Save</i>.]]></string>
    <string name="lines">"The door is open.\nThe house is small."</string>
    <string name="same">@string/car</string>
    <string-array name="colours">
        <item>Red</item>
        <item>Green &amp; blue</item>
    </string-array>
    <plurals name="files">
        <item quantity="one">One file was deleted.</item>
        <item quantity="other">%d files were deleted.</item>
    </plurals>
</resources>
